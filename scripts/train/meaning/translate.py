"""Finds the nearest English word for the common words of other languages. Usage: python translate.py WORK

Reads passages.json. Writes translations.json, the commonest words first. A word with no near one has ''.
"""
import json
import sys
from pathlib import Path

import numpy as np
from wordfreq import get_frequency_dict, top_n_list

from encoder import encode

ENCODER = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2'
LANGUAGES = {'pt': 20_000, 'es': 20_000, 'fr': 20_000, 'de': 20_000, 'ja': 25_000, 'zh': 20_000, 'ru': 15_000,
             'it': 10_000, 'ko': 10_000}
# A translation is chosen among this many of the commonest words of the passages, and of everyday English.
TARGETS = 6_000
# A word that English has too, such as "server", is left as it is, unless it is this many times rarer there.
RARER_IN_ENGLISH = 10
# The encoder does not know rare English words, such as the names of libraries, and takes them to be near to anything.
KNOWN_WORDS = 25_000
LEAST_SIMILARITY = 0.7
# Among near synonyms, the word that agents' authors use most is the most useful.
RANK_PENALTY = 0.015
# A target that is near to many words at once is marked down by this share of that nearness (as in CSLS).
HUB_PENALTY = 0.5
# And it must be this much nearer to the word than to those.
LEAST_LEAD = 0.12

work = Path(sys.argv[1])
own_words = json.loads((work / 'passages.json').read_text())['words'][:TARGETS]
known = set(top_n_list('en', KNOWN_WORDS))
targets = [word for word in dict.fromkeys(own_words + top_n_list('en', TARGETS)) if word.isalpha() and word in known]
english = get_frequency_dict('en')
shares = {}
for language, count in LANGUAGES.items():
    frequencies = get_frequency_dict(language)
    for word in filter(str.isalpha, top_n_list(language, count)):
        if frequencies[word] > RARER_IN_ENGLISH * english.get(word, 0):
            shares[word] = max(shares.get(word, 0), frequencies[word])
foreign = sorted(shares, key=shares.get, reverse=True)
vectors = encode(ENCODER, targets + foreign)
vectors -= vectors[:len(targets)].mean(0)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
to, given = vectors[:len(targets)], vectors[len(targets):]
hubness = np.sort(to @ given[::20].T)[:, -40:].mean(1)
penalties = RANK_PENALTY * np.log(np.arange(len(targets)) + 30) + HUB_PENALTY * hubness
nearest = []
for batch in np.array_split(given, 100):
    for similarities in batch @ to.T:
        best = (similarities - penalties).argmax()
        is_near = similarities[best] >= max(LEAST_SIMILARITY, hubness[best] + LEAST_LEAD)
        nearest.append(targets[best] if is_near else '')
(work / 'translations.json').write_text(json.dumps(list(zip(foreign, nearest))))
