"""Asks the encoder for the meaning of English words and passages. Usage: python encode.py WORK

Reads passages.json. Writes the words to english.json, and all the vectors to encoded.npz.
"""
import json
import sys
from pathlib import Path

import numpy as np
from wordfreq import top_n_list

from encoder import encode

ENCODER = 'sentence-transformers/all-MiniLM-L6-v2'
EVERYDAY_WORDS = 24_000

work = Path(sys.argv[1])
given = json.loads((work / 'passages.json').read_text())
english = list(dict.fromkeys(given['words'] + [word for word in top_n_list('en', EVERYDAY_WORDS) if word.isalpha()]))
np.savez(work / 'encoded.npz', words=encode(ENCODER, english), passages=encode(ENCODER, given['passages']))
(work / 'english.json').write_text(json.dumps(english))
