"""Runs a pretrained sentence encoder. It is used in training only."""
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

BATCH_TOKENS = 2048

torch.set_num_threads(1)


@torch.inference_mode()
def encode(name: str, texts: list[str]) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).to(torch.bfloat16)
    tokens = tokenizer(texts, truncation=True, max_length=96)['input_ids']
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    lengths = np.array([len(own) for own in tokens])
    # Texts of one length need no padding.
    for length in np.unique(lengths):
        group = np.flatnonzero(lengths == length)
        for batch in np.array_split(group, 1 + len(group) * length // BATCH_TOKENS):
            states = model(input_ids=torch.tensor([tokens[at] for at in batch])).last_hidden_state
            vectors[batch] = torch.nn.functional.normalize(states.float().mean(1)).numpy()
    return vectors
