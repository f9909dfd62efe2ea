# GRPO for Qwen3-VL on one node of eight GPUs. In this folder, with 'cartproof serve' running:
#   python make_rows.py
#   python -m verl.trainer.main_ppo --config-path "$PWD" --config-name grpo
hydra:
  searchpath:
    - pkg://verl.trainer.config

defaults:
  - ppo_trainer
  - _self_

algorithm:
  adv_estimator: grpo

data:
  train_files: train.jsonl
  val_files: val.jsonl
  train_batch_size: 16
  # These bound one step, not an episode. A longer prompt loses its oldest screens.
  max_prompt_length: 8192
  max_response_length: 512

actor_rollout_ref:
  model:
    path: Qwen/Qwen3-VL-4B-Instruct
  actor:
    optim:
      lr: 1.0e-6
    ppo_mini_batch_size: 16
    ppo_micro_batch_size_per_gpu: 1
  rollout:
    name: vllm
    n: 8
    tensor_model_parallel_size: 1
    max_model_len: 8704
    log_prob_micro_batch_size_per_gpu: 1
    agent:
      default_agent_loop: cartproof
      agent_loop_config_path: agent_loop.yaml

trainer:
  use_v1: true
  project_name: cartproof
  experiment_name: grpo
  logger: [console]
  nnodes: 1
  n_gpus_per_node: 8
  total_epochs: 1
  test_freq: 20
  save_freq: 20
