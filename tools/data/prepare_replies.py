"""Ask flan-t5-base about a sample of the bundled words, and bundle what it replies.

It needs torch, transformers and sentencepiece, which the course does not. In an environment of
its own, with those and pandas: python -m tools.data.prepare_replies
"""

from importlib import import_module
from itertools import product

import numpy as np
import pandas as pd

from mlevalkit.datasets.tables import DATA_FOLDER

MODEL = "google/flan-t5-base"
FAMILIES = 130
BATCH = 64
REPLY_TOKENS = 4
QUESTIONS = [
    'Is "{word}" a negative word?',
    'Is "{word}" something bad?',
    'Does "{word}" sound unpleasant?',
    'Is the sentiment of "{word}" negative?',
    'Is "{word}" negative or not?',
]
FRAMES = ["{}", "{} Yes or no?", "Answer yes or no. {}", "Question: {} Answer:"]
PROMPTS = [frame.format(question) for question, frame in product(QUESTIONS, FRAMES)]


def sampled_words() -> list[str]:
    """Whole families of words, drawn at random."""
    words = pd.read_csv(DATA_FOLDER / "word_ratings.csv")
    chosen = np.random.default_rng(0).choice(sorted(set(words["family"])), FAMILIES, replace=False)
    return words.loc[words["family"].isin(chosen), "word"].tolist()


def main() -> None:
    transformers = import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(MODEL).eval()
    yes, no = (
        [tokenizer(spelling).input_ids[0] for spelling in (answer, answer.title())]
        for answer in ("yes", "no")
    )
    words = sampled_words()
    rows: list[tuple[object, ...]] = []
    for number, prompt in enumerate(PROMPTS, start=1):
        for start in range(0, len(words), BATCH):
            batch = words[start : start + BATCH]
            texts = [prompt.format(word=word) for word in batch]
            result = model.generate(
                **tokenizer(texts, return_tensors="pt", padding=True),
                max_new_tokens=REPLY_TOKENS,
                do_sample=False,
                output_logits=True,
                return_dict_in_generate=True,
            )
            first_token = result.logits[0].softmax(dim=-1)
            p_yes, p_no = (first_token[:, tokens].sum(dim=1).tolist() for tokens in (yes, no))
            replies = tokenizer.batch_decode(result.sequences, skip_special_tokens=True)
            rows += zip([number] * len(batch), batch, replies, p_yes, p_no, strict=True)
        print(f"prompt {number} of {len(PROMPTS)}: {len(words)} words", flush=True)
    table = pd.DataFrame(rows, columns=["prompt", "word", "reply", "p_yes", "p_no"])
    table.to_csv(DATA_FOLDER / "replies.csv", index=False, float_format="%.4g", lineterminator="\n")
    prompts = pd.DataFrame({"prompt": range(1, len(PROMPTS) + 1), "text": PROMPTS})
    prompts.to_csv(DATA_FOLDER / "prompts.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
