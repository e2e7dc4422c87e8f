"""Records what Jinja2 gives for each template: python record.py recorded/*.jsonl

To add a case, add a line with only a "template". Needs the packages jinja2 and pytz.
"""

import ast
import datetime
import itertools
import json
import pathlib
import re
import sys
import warnings

import jinja2
import pytz

warnings.simplefilter("ignore")
ENVIRONMENT = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"], optimized=False)
MODULES = {"datetime": datetime, "itertools": itertools, "pytz": pytz, "re": re}
GLOBALS = pathlib.Path(__file__).with_name("globals.txt").read_text()


def record(template):
    try:
        output = ENVIRONMENT.from_string(template).render(ast.literal_eval(GLOBALS), modules=MODULES, set=set)
        return {"template": template, "output": output}
    except Exception as error:  # noqa: BLE001 (any failure is an outcome to record)
        return {"template": template, "error": type(error).__name__}


for path in map(pathlib.Path, sys.argv[1:]):
    cases = [record(json.loads(line)["template"]) for line in path.read_bytes().splitlines()]
    path.write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases), encoding="utf-8")
