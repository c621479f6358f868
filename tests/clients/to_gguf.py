"""Convert a small Llama-architecture model on Hugging Face to GGUF: to_gguf.py MODEL OUT.

llama.cpp's own converter needs PyTorch, which is ten times the size of the model.
"""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download


def tensors(path):
    """Yield each bfloat16 tensor of a safetensors file as float32."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, info in json.loads(data[8:start]).items():
        if name == "__metadata__":
            continue
        assert info["dtype"] == "BF16", info
        first, last = info["data_offsets"]
        halves = np.frombuffer(data[start + first : start + last], dtype="<u2")
        yield name, (halves.astype("<u4") << 16).view("<f4").reshape(info["shape"])


def interleave(weight, heads):
    """Hugging Face keeps a head's rotary pairs in two halves; llama.cpp keeps them adjacent."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_vocabulary(writer, tokenizer, template, config):
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def convert(fetch, out):
    config, tokenizer, chat = (
        json.loads(fetch(name).read_text(encoding="utf-8"))
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_vocabulary(writer, tokenizer, chat["chat_template"], config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in tensors(fetch("model.safetensors")):
        if name.endswith("q_proj.weight"):
            weight = interleave(weight, heads)
        elif name.endswith("k_proj.weight"):
            weight = interleave(weight, kv_heads)
        if weight.ndim > 1:
            weight = weight.astype(np.float16)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weight)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    model, out = sys.argv[1:]
    with tempfile.TemporaryDirectory() as cache:
        convert(lambda name: Path(hf_hub_download(model, name, cache_dir=cache)), out)
