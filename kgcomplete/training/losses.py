"""Loss functions, given by their gradients with respect to the scores."""

import torch
from torch import Tensor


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
    which holds no entity. Writing the gradient out spares autograd several copies of the matrix.
    """
    rows = torch.arange(len(true_scores), device=true_scores.device)
    logits = negative_scores - log_chance.to(negative_scores.dtype)
    logits[rows, banned_column] = -torch.inf
    logits[:, 0] = -torch.inf
    logits[rows, answer_column] = true_scores.to(logits.dtype)
    shares = logits.softmax(dim=1)
    true_gradient = shares[rows, answer_column].to(true_scores.dtype) - 1
    shares[rows, answer_column] = 0
    return true_gradient, shares
