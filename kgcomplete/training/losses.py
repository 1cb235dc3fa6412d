"""Loss functions."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

# Rounding can take a squared distance to 0 or below, where its root has no slope.
NEAREST = 1e-6


@torch.no_grad()
def sampled_softmax_gradients(
    true_scores: Tensor,
    negative_scores: Tensor,
    log_chance: Tensor,
    answer_column: Tensor,
    banned_column: Tensor,
) -> tuple[Tensor, Tensor]:
    """Cross-entropy of the true answer against shared negatives, with the logQ correction.

    The true answer takes its own column if it was drawn as a negative, and otherwise column 0,
    which holds no entity. Writing the gradient out spares autograd several copies of the matrix,
    and `negative_scores` is used up.
    """
    logits = negative_scores.detach().sub_(log_chance.to(negative_scores.dtype))
    # Cells are addressed in the flat matrix, because `scatter_` copies all of a bfloat16 one.
    firsts = torch.arange(0, logits.numel(), logits.shape[1], device=logits.device)
    answers = firsts + answer_column
    logits.view(-1).index_fill_(0, torch.cat([firsts, firsts + banned_column]), -torch.inf)
    logits.view(-1).index_copy_(0, answers, true_scores.to(logits.dtype))
    shares = logits.softmax(dim=1)
    true_gradient = shares.view(-1).index_select(0, answers).to(true_scores.dtype) - 1
    shares.view(-1).index_fill_(0, answers, 0)
    return true_gradient, shares


def margin_loss(true_scores: Tensor, false_scores: Tensor, margin: float) -> Tensor:
    """TransINT's loss, on the distances themselves: a score is minus the square of one."""
    true, false = ((-scores).clamp(min=NEAREST).sqrt() for scores in (true_scores, false_scores))
    return (margin + true - false).relu().sum()


def logistic_loss(true_scores: Tensor, false_scores: Tensor) -> Tensor:
    """SimplE+'s loss. Its equation 3 averages the two products that our score adds."""
    return softplus(torch.cat([-true_scores, false_scores]) / 2).sum()
