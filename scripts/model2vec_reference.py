#!/usr/bin/env python3
"""Checks rehome's static embedder against Model2Vec's own implementation.

fixtures             rewrites the tiny models under tests/retrieval/model2vec
                     (needs: pip install model2vec)
check FOLDER TESTS   compares on the model in FOLDER, using the retrieval_tests program;
                     if FOLDER is missing, first distils a model into it from MiniLM
                     (needs: pip install 'model2vec[distill]')
"""

import argparse
import json
import os
import shutil
import string
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TEACHER = "sentence-transformers/all-MiniLM-L6-v2"

AWKWARD_TEXTS = [
    "",
    "shipping cost of the order",
    "Order::shippingCost(const Address& to) -> costs[0];",
    "unshipped orders reordered",
    "Caf\u00e9 CAFE\u0301 \u00dcber \u0130f \u039f\u0394\u039f\u03a3",
    "\u8ba2\u5355order\u4ef7 \ud55c\uae00",
    "or\u200bder\x00s\tcost\u00a0of\x0bthe\ufffd\u2028order",
    "order\u2603 \u2603 cost \u00abthe\u00bb\u2014of",
    "[PAD] order [UNK] [pad]",
    "std::vector STD::Vectors std::vec",
    "int32 of print32 int32s (int32)",
    "a" * 100,
    "a" * 101 + " cost",
    "\u2603 " * 30 + "a b c d e f g h i j k l m n o p q r s t u v w x y z " * 2,
    "shipping " * 400 + "cost " * 400,
    "a b " * 300 + "order",
]


def library(name: str) -> Any:
    """Imports late, so that --help and the linters work without the heavy packages."""
    try:
        return import_module(name)
    except ImportError as error:
        sys.exit(f"{error}\n  Install it: pip install 'model2vec[distill]'")


def write_reference(folder: Path, texts: list[str]) -> None:
    """Records what the reference implementation makes of the texts with the saved model."""
    model = library("model2vec").StaticModel.from_pretrained(folder)
    # Otherwise it rounds its results to the table's own precision.
    model.embedding = model.embedding.astype("float32")
    samples = [
        {
            "text": text,
            "tokens": [int(token) for token in model.tokenize([text])[0]],
            "vector": [round(float(x), 9) for x in model.encode(text, normalize=True)],
        }
        for text in texts
    ]
    lines = ",\n".join(json.dumps(sample) for sample in samples)
    (folder / "reference.json").write_text(f"[\n{lines}\n]\n")


def tiny_tokenizer(*, lowercase: bool) -> Any:
    """A vocabulary just large enough to give each of the awkward texts something to get wrong."""
    tokenizers = library("tokenizers")
    words = "order Order ship shipping cost address const the of cafe Caf\u00e9 uber if un re std"
    pieces = "##s ##ed ##ping ##ped ##ship ##order ##cost ##Cost ##a ##32 int print vector"
    others = "\u8ba2 \u5355 \u03bf\u03b4\u03bf\u03c3 \u1112 ##\u1161 \u00ab \u2014 : ( ) [ ] &"
    tokens = ["[PAD]", "[UNK]", *f"{words} {pieces} {others}".split(), *string.ascii_lowercase]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens(["[PAD]", "[UNK]"])
    tokenizer.add_tokens(
        ["std::vec", "std::vector", tokenizers.AddedToken("int32", single_word=True)]
    )
    return tokenizer


def write_fixtures() -> None:
    numpy = library("numpy")
    make = library("model2vec").StaticModel
    random = numpy.random.default_rng(1)
    uncased, cased = tiny_tokenizer(lowercase=True), tiny_tokenizer(lowercase=False)
    size = uncased.get_vocab_size()
    models = {
        "plain": make(random.normal(size=(size, 4)).astype("float32"), uncased),
        # So small that many of the numbers are subnormal.
        "half": make(random.normal(size=(size, 4), scale=1e-4).astype("float16"), cased),
        "quantised": make(
            random.integers(-127, 128, size=(10, 4)).astype("int8"),
            uncased,
            token_mapping=random.integers(0, 10, size=size),
            weights=random.random(size),
            max_length=40,
        ),
    }
    for name, model in models.items():
        folder = ROOT / "tests/retrieval/model2vec" / name
        shutil.rmtree(folder, ignore_errors=True)
        model.save_pretrained(folder)
        for file in folder.iterdir():
            if file.name not in ("config.json", "tokenizer.json", "model.safetensors"):
                shutil.rmtree(file) if file.is_dir() else file.unlink()
        write_reference(folder, AWKWARD_TEXTS)


def check(folder: Path, tests: Path) -> int:
    if not folder.exists():
        library("model2vec.distill").distill(TEACHER, pca_dims=256).save_pretrained(folder)
    sources = [path.read_text() for path in sorted(ROOT.glob("support/*.cpp"))]
    texts = AWKWARD_TEXTS + sources + [part for text in sources for part in text.split("\n\n")]
    write_reference(folder, texts)
    print(f"Comparing {len(texts)} texts", flush=True)
    command = [str(tests.resolve()), "--test-case=tokens and vectors are those of*"]
    return subprocess.call(command, env={**os.environ, "MODEL2VEC": str(folder)})


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("fixtures")
    checking = commands.add_parser("check")
    checking.add_argument("folder", type=Path)
    checking.add_argument("tests", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "check":
        return check(arguments.folder, arguments.tests)
    write_fixtures()
    return 0


if __name__ == "__main__":
    sys.exit(main())
