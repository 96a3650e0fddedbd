"""`python -m tools.export_nbgrader`, as instructors' scripts call it."""

from tools.authoring.export_nbgrader import main

if __name__ == "__main__":
    main()
