"""What ggml's own reader finds in a model file: its values, and a hash of each tensor."""

import hashlib
import json
import sys

from gguf import GGUFReader

reader = GGUFReader(sys.argv[1])
values = {name: field.contents() for name, field in reader.fields.items()}
tensors = {
    tensor.name: {"type": tensor.tensor_type.name, "hash": hashlib.sha256(tensor.data).hexdigest()}
    for tensor in reader.tensors
}
print(json.dumps({"values": values, "tensors": tensors}))
