# The agent loop that grpo.yaml names.
- name: cartproof
  _target_: cartproof.verl.ShopLoop
  url: ${oc.env:CARTPROOF_URL,http://127.0.0.1:8470}
  # Options for every episode. A row's own column "reset" overrides them.
  reset:
    mode: cua
    dialect: qwen3-vl
