"""What transformers says of a text, under the playground's model."""

from functools import cache

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from website.playground.download import MODEL, REVISION

TEXTS = [
    "Thank you very much for your help, and have a good day.",
    "我们今天学习信息论。",
    "A family 👨‍👩‍👧 of three 🙂",
    "Two  spaces,   three, and a space at the end ",
    "One line\nand another\n\n\tand a tab",
    "<b>bold</b> & <img src=x> <|endoftext|> cafe\u0301",
]


@cache
def load():
    model = AutoModelForCausalLM.from_pretrained(MODEL, revision=REVISION, dtype="float32")
    return model.eval(), AutoTokenizer.from_pretrained(MODEL, revision=REVISION)


def ids_of(text):
    tokenizer = load()[1]
    return [tokenizer.bos_token_id, *tokenizer.encode(text, add_special_tokens=False)]


@torch.no_grad()
def run(text):
    """The model's output, whose `loss` is the mean over the text's tokens."""
    ids = torch.tensor([ids_of(text)])
    return load()[0](ids, labels=ids)
