#!/usr/bin/env python
from hub.site.cli import main

if __name__ == "__main__":
    main()
