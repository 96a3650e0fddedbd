"""Have language models judge pairs of words and attempt sums, and bundle what they reply.

It needs torch, transformers and sentencepiece, which the course does not. In an environment of
its own, with those and pandas: python -m tools.data.prepare_judging
"""

from importlib import import_module
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.datasets.tables import DATA_FOLDER

JUDGES = ["google/flan-t5-base", "HuggingFaceTB/SmolLM2-360M-Instruct"]
SOLVER = "HuggingFaceTB/SmolLM2-135M-Instruct"
PAIRS, PROBLEMS, ATTEMPTS, BATCH = 120, 40, 10, 40
VERDICT_TOKENS, ATTEMPT_TOKENS, TEMPERATURE = 3, 20, 0.8
JUDGE_PROMPTS = [
    "Which is more positive?\nA: {first}\nB: {second}\nAnswer A or B.",
    "Two people describe their day.\nA: {first}\nB: {second}\nWho had the better day, A or B?",
]
SOLVER_PROMPTS = ["What is {a} + {b}?", "Reply with only the number. {a} + {b} ="]
PADDING = "{}, that is the word that I would use for it"


def word_pairs() -> pd.DataFrame:
    """Random pairs with their mean ratings. No two words are of one family."""
    words = pd.read_csv(DATA_FOLDER / "word_ratings.csv")
    words["rating"] = words.filter(like="rating_").mean(axis=1)
    drawn = words.sample(frac=1, random_state=0).drop_duplicates("family")[["word", "rating"]]
    x, y = (drawn[at : at + PAIRS].reset_index(drop=True) for at in (0, PAIRS))
    return x.add_suffix("_x").join(y.add_suffix("_y")).rename_axis("pair").reset_index()


class Model:
    def __init__(self, name: str) -> None:
        transformers = import_module("transformers")
        self.name, self.is_chat = name.split("/")[1], "Instruct" in name
        kind = "AutoModelForCausalLM" if self.is_chat else "AutoModelForSeq2SeqLM"
        self.network = getattr(transformers, kind).from_pretrained(name, dtype="bfloat16").eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, padding_side="left" if self.is_chat else "right"
        )
        config = import_module("huggingface_hub").hf_hub_download(name, "config.json")
        self.source = {"model": name, "revision": config.split("/")[-2]}

    def ask(self, texts: list[str], opening: str = "", **options: Any) -> tuple[list[str], Any]:
        """The replies, and the probabilities of their first tokens."""
        if self.is_chat:
            texts = [
                f"<|im_start|>user\n{text}<|im_end|>\n<|im_start|>assistant\n{opening}"
                for text in texts
            ]
        given = self.tokenizer(texts, return_tensors="pt", padding=True)
        result = self.network.generate(
            **given, output_logits=True, return_dict_in_generate=True, **options
        )
        new = result.sequences[:, given.input_ids.shape[1] if self.is_chat else 0 :]
        replies = self.tokenizer.batch_decode(new, skip_special_tokens=True)
        return [reply.strip() for reply in replies], result.logits[0].float().softmax(dim=-1)


def verdicts(model: Model) -> pd.DataFrame:
    pairs, tables = word_pairs(), []
    a, b = (model.tokenizer(f" {letter}").input_ids[0] for letter in "AB")
    paddings = [0] if model.is_chat else [0, 1]
    for prompt, padded, first, start in product((1, 2), paddings, "xy", range(0, PAIRS, BATCH)):
        batch, texts = pairs[start : start + BATCH], []
        for word, y in zip(batch["word_x"], batch["word_y"], strict=True):
            x = PADDING.format(word) if padded else word
            one, two = (x, y) if first == "x" else (y, x)
            texts.append(JUDGE_PROMPTS[prompt - 1].format(first=one, second=two))
        replies, p = model.ask(texts, "Answer:", max_new_tokens=VERDICT_TOKENS, do_sample=False)
        asked = batch.assign(judge=model.name, prompt=prompt, padded=padded, shown_first=first)
        tables.append(asked.assign(reply=replies, p_a=p[:, a].tolist(), p_b=p[:, b].tolist()))
    return pd.concat(tables)


def attempts(model: Model) -> pd.DataFrame:
    rng, rows = np.random.default_rng(0), []
    # Equally many sums of numbers with one, two, three and four digits.
    sums = [rng.integers(10 ** (at % 4), 10 ** (at % 4 + 1), 2) for at in range(PROBLEMS)]
    asked = [(at, *sums[at]) for at in range(PROBLEMS) for _ in range(ATTEMPTS)]
    for prompt, start in product((1, 2), range(0, len(asked), BATCH)):
        batch = asked[start : start + BATCH]
        texts = [SOLVER_PROMPTS[prompt - 1].format(a=a, b=b) for _, a, b in batch]
        replies, _ = model.ask(
            texts, max_new_tokens=ATTEMPT_TOKENS, do_sample=True, temperature=TEMPERATURE, top_k=50
        )
        rows += [(prompt, *each, reply) for each, reply in zip(batch, replies, strict=True)]
    return pd.DataFrame(rows, columns=["prompt", "problem", "a", "b", "reply"])


def save(table: pd.DataFrame, name: str) -> None:
    table.to_csv(DATA_FOLDER / name, index=False, float_format="%.4g", lineterminator="\n")
    print(f"{name}: {len(table):,} rows", flush=True)


def main() -> None:
    torch = import_module("torch")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tables, prompts = [], []
    for name in [*JUDGES, SOLVER]:
        model = Model(name)
        if name == SOLVER:
            save(attempts(model), "attempts.csv")
        else:
            tables.append(verdicts(model))
            save(pd.concat(tables), "verdicts.csv")
        texts = SOLVER_PROMPTS if name == SOLVER else JUDGE_PROMPTS
        prompts += [{**model.source, "prompt": at, "text": t} for at, t in enumerate(texts, 1)]
    save(pd.DataFrame(prompts), "judging_prompts.csv")


if __name__ == "__main__":
    main()
