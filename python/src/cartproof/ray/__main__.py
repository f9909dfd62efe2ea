"""python -m cartproof.ray [flags of 'ray start']"""

import sys

from cartproof.ray.node import main

sys.exit(main(sys.argv[1:]))
