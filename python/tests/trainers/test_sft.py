"""`cartproof export`, loaded by TRL's SFTTrainer and by LLaMA-Factory's data code."""

import json
import subprocess
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from unittest import mock

import pytest
from datasets import load_dataset
from transformers import Seq2SeqTrainingArguments
from trl import SFTConfig, SFTTrainer

import tiny
from support import PATIENCE

CASES = [("dom", "androidworld"), ("cua", "qwen3-vl"), ("cua", "ui-tars-1.5")]
IGNORED = -100


def run(*arguments):
    done = subprocess.run(
        ["cartproof", *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def export(request, tmp_path_factory):
    mode, dialect = request.param
    demos = tmp_path_factory.mktemp("demos")
    task = ["--family=VU-SEARCH-ADD", "--split=train-pool", "-n=1", "--seed=0"]
    run("run", *task, "--mode=both", "--dialect", dialect, "--out", demos)
    return lambda *flags: run("export", demos, "--mode", mode, *flags)


def chats(export):
    """Return the export in OpenAI's format, which is what `run` sends."""
    return [json.loads(line)["messages"] for line in export().stdout.splitlines()]


def learned(tokenizer, labels):
    return tokenizer.decode([label for label in labels if label != IGNORED])


def test_trl_learns_each_whole_action_and_nothing_else(export, tmp_path):
    said = export("--format=trl", "-o", tmp_path / "train.jsonl").stderr
    rows = load_dataset("json", data_files=str(tmp_path / "train.jsonl"), cache_dir=tmp_path / "cache")[
        "train"
    ]
    model, processor = tiny.make(vision="images" in rows.column_names)
    tokenizer = tiny.tokenizer_of(processor)
    assert "max_length=None" in said
    # Beside that one, these settings only fit the trainer to a test.
    settings = SFTConfig(
        tmp_path, max_length=None, use_cpu=True, bf16=False, max_steps=1, per_device_train_batch_size=1
    )
    trainer = SFTTrainer(model, args=settings, train_dataset=rows, processing_class=processor)

    expected = chats(export)
    assert len(trainer.train_dataset) == len(expected) > 2
    for row, chat in zip(trainer.train_dataset, expected, strict=True):
        batch = trainer.data_collator([row])
        assert learned(tokenizer, batch["labels"][0].tolist()) == chat[-1]["content"] + "<|im_end|>\n"
        whole = tokenizer.decode(batch["input_ids"][0])
        assert all(text in whole for text in tiny.texts_of(chat))
        assert len(batch.get("image_grid_thw", [])) == json.dumps(chat).count("data:image/")
    assert batch["input_ids"].shape[1] > SFTConfig.max_length
    assert trainer.train().training_loss > 0


@pytest.fixture(scope="module")
def llamafactory():
    with pytest.MonkeyPatch.context() as patch:
        # Only audio needs it.
        patch.setitem(sys.modules, "torchaudio", module_from_spec(ModuleSpec("torchaudio", None)))
        # Its trainers want an older TRL, which its data code does not use.
        patch.setenv("DISABLE_VERSION_CHECK", "1")
        import llamafactory.data
        import llamafactory.hparams
    return llamafactory


def test_llamafactory_learns_each_whole_action_and_nothing_else(export, tmp_path, llamafactory):
    *_, advice, entry = export("--format=llamafactory", "-o", tmp_path / "train.jsonl").stderr.splitlines()
    (tmp_path / "dataset_info.json").write_text(entry)
    vision = "images" in entry
    _, processor = tiny.make(vision)
    tokenizer = tiny.tokenizer_of(processor)
    assert "mask_history: true" in advice and "cutoff_len: 16384" in advice
    data = llamafactory.hparams.DataArguments(
        dataset="cartproof",
        dataset_dir=str(tmp_path),
        template="qwen3_vl_nothink" if vision else "qwen3_nothink",
        mask_history=True,
        cutoff_len=16384,
    )
    rows = llamafactory.data.get_dataset(
        llamafactory.data.get_template_and_fix_tokenizer(tokenizer, data),
        mock.Mock(cache_dir=str(tmp_path / "cache"), hf_hub_token=None),
        data,
        Seq2SeqTrainingArguments(tmp_path, use_cpu=True),
        "sft",
        tokenizer,
        processor if vision else None,
    )["train_dataset"]

    for row, chat in zip(rows, chats(export), strict=True):
        assert learned(tokenizer, row["labels"]) == chat[-1]["content"] + "<|im_end|>\n"
        whole = tokenizer.decode(row["input_ids"])
        assert all(text in whole for text in tiny.texts_of(chat))
        assert whole.count("<|vision_start|>") == json.dumps(chat).count("data:image/")
