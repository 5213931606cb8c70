"""Trains the table of meaning. Usage: python tune.py WORK [FOLD…]

Reads examples.json and encoded.npz. First a sum of terms' vectors is taught to point as the encoder's vector of the whole
passage does. Then it is tuned to put each prompt nearest to its agent. Writes the terms to keys.bin, and a table for
each fold that is left out to table-FOLD.bin. Fold -1 leaves nothing out.
"""
import json
import random
import sys
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

DIMENSIONS = 128
DISTIL_EPOCHS = 8
DISTIL_BATCH = 1024
STEPS = 300
SHARPNESS = 16.0
# A term that is in this share of the passages starts with half the weight of a rare one.
COMMON_SHARE = 0.01
# A prompt for VoltAgent's agents is drawn this much more often if a person typed it.
REAL_WEIGHT = 4
SENTENCE_WEIGHT = 0.5

torch.set_num_threads(1)
work = Path(sys.argv[1])
examples = json.loads((work / 'examples.json').read_text())
keys = sorted({terms[0] for terms in examples['words'] if len(terms) == 1})
row_of = {key: row for row, key in enumerate(keys)}


def rows(terms: list[int]) -> np.ndarray:
    return np.array([row_of[term] for term in terms if term in row_of], np.int64)


def embed(table: torch.Tensor, texts: list[np.ndarray]) -> torch.Tensor:
    starts = torch.from_numpy(np.cumsum([0] + [len(text) for text in texts[:-1]]))
    return embedding_bag(torch.from_numpy(np.concatenate(texts)), table, starts, mode='sum')


def teacher() -> tuple[list[np.ndarray], torch.Tensor]:
    """Every word and passage, and the encoder's vector for it along the directions that vary most."""
    encoded = np.load(work / 'encoded.npz')
    parts = [torch.from_numpy(encoded[name]) for name in ('words', 'passages')]
    vectors = torch.cat([part - part.mean(0) for part in parts])
    directions = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, :DIMENSIONS]
    return [rows(terms) for terms in examples['words'] + examples['passages']], normalize(vectors @ directions)


def distil(texts: list[np.ndarray], targets: torch.Tensor) -> torch.Tensor:
    table = torch.zeros(len(keys), DIMENSIONS)
    # The commonest spelling of a term comes first, and is written last.
    for at in reversed(range(len(examples['words']))):
        if len(texts[at]) == 1:
            table[texts[at][0]] = targets[at]
    shares = torch.from_numpy(np.bincount(np.concatenate(texts), minlength=len(keys)) / len(texts)).float()
    table = (table * (COMMON_SHARE / (COMMON_SHARE + shares))[:, None]).requires_grad_()
    batches = [batch for _ in range(DISTIL_EPOCHS) for batch in torch.randperm(len(texts)).split(DISTIL_BATCH)]
    optimiser = torch.optim.Adam([table], fused=True)
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]['lr'] = 0.006 * (1 - step / len(batches))
        optimiser.zero_grad()
        (-(normalize(embed(table, [texts[at] for at in batch])) * targets[batch]).sum()).backward()
        optimiser.step()
    return table.detach()


def tune(base: torch.Tensor, left_out: int) -> torch.Tensor:
    """Moves each vector a little, weighs each term, and learns one linear map for all, which reaches unseen terms too."""
    table, turn = base.clone().requires_grad_(), torch.eye(DIMENSIONS, requires_grad=True)
    weights = torch.zeros(len(keys), 1, requires_grad=True)
    rates = [(table, 0.002), (turn, 0.001), (weights, 0.005)]
    optimiser = torch.optim.Adam([{'params': [one], 'lr': rate} for one, rate in rates], eps=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    registries = [one for one in examples['registries'] if left_out < 0 or one['fold'] != left_out]
    everyday = next(one for one in registries if one['name'] == 'turns')
    needs = [one for one in examples['needs'] if one['fold'] != left_out]
    for _ in range(STEPS):
        current = table * weights.exp()
        vectors = lambda texts: normalize(embed(current, texts) @ turn)
        loss = 0
        for registry in [everyday] + random.sample(registries, 2):
            fields = [weight * vectors([agent[at] for agent in registry['agents']])
                      for at, weight in enumerate(examples['fieldWeights'])]
            whole, head = normalize(sum(fields)), normalize(sum(fields[:2]))
            prompts = [one for one in registry['prompts'] if one['fold'] != left_out]
            if prompts:
                drawn = random.choices(prompts, [REAL_WEIGHT if one['isReal'] else 1 for one in prompts], k=min(48, len(prompts)))
                agents = random.choice([whole, whole, head])
                loss += choice_loss(vectors([one['terms'] for one in drawn]), agents, [one['right'] for one in drawn])
            # A sentence of an agent's body is a prompt that it would answer, and costs no label.
            if registry['sentences']:
                drawn = random.choices(registry['sentences'], k=96)
                loss += SENTENCE_WEIGHT * choice_loss(vectors([terms for terms, _ in drawn]), head, [[at] for _, at in drawn])
        # A prompt should also be near the search that a model would write for it.
        drawn = random.sample(needs, 96)
        right = [[at for at, other in enumerate(drawn) if other['name'] == one['name']] for one in drawn]
        loss += choice_loss(vectors([one['terms'] for one in drawn]), vectors([one['need'] for one in drawn]), right)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return (table * weights.exp() @ turn).detach()


def choice_loss(prompts: torch.Tensor, agents: torch.Tensor, right: list[list[int]]) -> torch.Tensor:
    """Minus the log of the share that a softmax over the agents gives to the right ones."""
    scores = SHARPNESS * prompts @ agents.T
    is_right = np.zeros(scores.shape, bool)
    for at, own in enumerate(right):
        is_right[at, own] = True
    return (scores.logsumexp(1) - scores.masked_fill(~torch.from_numpy(is_right), -torch.inf).logsumexp(1)).mean()


for need in examples['needs']:
    need.update(name=tuple(need['need']), terms=rows(need['terms']), need=rows(need['need']))
for registry in examples['registries']:
    registry['agents'] = [[rows(field) for field in agent] for agent in registry['agents']]
    registry['sentences'] = [(rows(terms), at) for at, own in enumerate(registry['sentences']) for terms in own]
    for prompt in registry['prompts']:
        prompt['terms'] = rows(prompt['terms'])

if __name__ == '__main__':
    random.seed(1)
    torch.manual_seed(1)
    distilled = distil(*teacher())
    np.array(keys, np.uint32).tofile(work / 'keys.bin')
    for fold in map(int, sys.argv[2:]):
        tune(distilled, fold).numpy().tofile(work / f'table-{fold}.bin')
