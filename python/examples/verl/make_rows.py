"""Write train.jsonl and val.jsonl, the datasets of grpo.yaml."""

import json
from pathlib import Path

import cartproof

with cartproof.Client(sim=1) as client:
    for name, split, n in (("train", "train-pool", 4096), ("val", "eval", 128)):
        rows = (
            {
                "reset": {"task_id": task.task_id},
                # verl wants these columns. The model never sees this prompt.
                "prompt": [{"role": "user", "content": task.instruction}],
                "data_source": task.family or task.tier,
                "extra_info": {"index": index},
            }
            for index, task in enumerate(client.tasks(n, split=split, seed=1))
        )
        Path(f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
