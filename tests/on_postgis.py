"""Run pytest on a throwaway PostGIS server: python -m tests.on_postgis [PYTEST ARGUMENTS]"""

import os
import subprocess
import sys

from tests.services import PostGIS

if __name__ == "__main__":
    with PostGIS(durable=False) as server:
        command = [sys.executable, "-m", "pytest", *sys.argv[1:]]
        code = subprocess.call(command, env=os.environ | server.environment)
    sys.exit(code)
