"""Writes the example graph: a made-up guild of instrument makers.

`guild.ttl` has a property hierarchy and a class taxonomy. About a tenth of its facts are left out
and listed in `guild-left-out.tsv`. One rule is left undeclared: whoever leads a workshop works in
it.
"""

import random
from itertools import combinations, product
from pathlib import Path

NAMESPACE = "http://example.org/guild/"
ONTOLOGY = f"""\
@prefix : <{NAMESPACE}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .

:Master rdfs:subClassOf :Maker .
:Apprentice rdfs:subClassOf :Maker .
:Maker owl:disjointWith :Workshop .

:worksIn rdfs:subPropertyOf :affiliatedWith ; rdfs:domain :Maker ; rdfs:range :Workshop ;
    owl:inverseOf :employs .
:sharesBenchWith rdfs:subPropertyOf :colleagueOf ; a owl:SymmetricProperty .
:trains rdfs:subPropertyOf :colleagueOf ; owl:inverseOf :learnsFrom .
:colleagueOf rdfs:subPropertyOf :knows ; a owl:SymmetricProperty .
:livesIn rdfs:subPropertyOf :basedIn ; a owl:FunctionalProperty .
:standsIn rdfs:subPropertyOf :basedIn ; a owl:FunctionalProperty .
"""
CRAFTS = ["violin", "lute", "harp", "flute", "oboe", "horn", "drum", "organ", "zither", "bell"]
WOODS = ["spruce", "maple", "ebony", "pear", "walnut", "boxwood", "cedar", "willow"]
TOWNS = ["".join(p) for p in product(["Alder", "Brook", "Cold", "Elm"], ["ford", "wick", "mere"])]
WORKSHOPS = 70
LEFT_OUT = 0.1

Fact = tuple[str, str, str]


def workshop_facts(number: int, chance: random.Random) -> list[Fact]:
    """One workshop, its master and its apprentices."""
    workshop, master = f"workshop{number}", f"master{number}"
    apprentices = [f"apprentice{number}{letter}" for letter in "abcde"[: chance.randint(3, 5)]]
    town, crafts = chance.choice(TOWNS), chance.sample(CRAFTS, 2)
    facts = [(workshop, "standsIn", town), (master, "leads", workshop), (master, "a", "Master")]
    facts += [(workshop, "buys", wood) for wood in chance.sample(WOODS, 2)]
    for maker in [master, *apprentices]:
        home = town if chance.random() < 0.97 else chance.choice(TOWNS)
        facts += [(maker, "worksIn", workshop), (maker, "livesIn", home)]
        facts += [(maker, "builds", craft) for craft in crafts]
    facts += [(master, "trains", apprentice) for apprentice in apprentices]
    facts += [(apprentice, "a", "Apprentice") for apprentice in apprentices]
    pairs = list(combinations(apprentices, 2))
    return facts + [(a, "sharesBenchWith", b) for a, b in chance.sample(pairs, 2)]


def main() -> None:
    """Write both files beside this one."""
    chance, folder = random.Random(1), Path(__file__).parent
    stated, left_out = [ONTOLOGY], []
    for number in range(1, WORKSHOPS + 1):
        for subject, predicate, target in workshop_facts(number, chance):
            if predicate != "a" and chance.random() < LEFT_OUT:
                left_out.append("\t".join(NAMESPACE + n for n in (subject, predicate, target)))
            else:
                verb = predicate if predicate == "a" else f":{predicate}"
                stated.append(f":{subject} {verb} :{target} .")
    (folder / "guild.ttl").write_text("\n".join(stated) + "\n")
    (folder / "guild-left-out.tsv").write_text("\n".join(left_out) + "\n")


if __name__ == "__main__":
    main()
