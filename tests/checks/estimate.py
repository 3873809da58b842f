"""Traces the program of traced.rs under QEMU, and gives what it executed to llvm-mca.

usage: estimate.py PROGRAM BACKEND CPU,... NAME,... EMULATOR...

Prints a row for each cipher: instructions for a byte, and then estimated cycles for a byte on each
CPU. Each cell has sealing and opening. The estimate assumes that every branch is predicted and every
load hits the cache. It leaves out calls, and the few instructions that run in the C library.
"""

import os
import re
import subprocess
import sys
import tempfile

LEN = 16384
program, backend, cpus, names, *emulator = sys.argv[1:]
cpus, names = [cpu for cpu in cpus.split(",") if cpu], names.split(",")
triple = "aarch64" if "aarch64" in emulator[0] else "x86_64"


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


listing = output("llvm-objdump", "-dC", "--no-show-raw-insn", program)
marker = int(re.search(r"^(\w+) <traced::marker\b", listing, re.M)[1], 16)
code = {int(address, 16): text for address, text in re.findall(r"^ +(\w+):\s+(.*)", listing, re.M)}

with tempfile.NamedTemporaryFile("r") as log:
    # QEMU has renamed the option that logs every instruction.
    environment = {**os.environ, "QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1"}
    command = [*emulator, "-d", "exec,nochain", "-D", log.name, program, str(LEN), backend, *names]
    base = int(output(*command, env=environment, stderr=subprocess.DEVNULL), 16) - marker
    traces = [[]]
    for line in log:
        address = int(line.split("/")[1], 16) - base
        if address == marker:
            traces.append([])
        traces[-1].append(address)
assert len(traces) == 1 + 3 * len(names), "the markers were not found"


def cycles(trace, cpu):
    # llvm-mca charges 100 cycles for a call, and does not know that AESMC fuses with its AESE.
    kept = (code[at] for at in trace if at in code and not re.match(r"callq?\s|blr?\s|ret|aesmc", code[at]))
    text = "\n".join(re.sub(r"0x\w+ <.*", "start", re.sub(r"\s+(# |// ).*", "", line)) for line in kept)
    options = [f"-mtriple={triple}", f"-mcpu={cpu}", "-iterations=1", "-all-views=false", "-summary-view"]
    report = output("llvm-mca", *options, *["-mattr=+aes"] * (triple == "aarch64"), input=f"start:\n{text}\n")
    return int(re.search(r"Total Cycles: +(\d+)", report)[1])


print(f"| On `{backend}` | Instructions |", *(f"{cpu} |" for cpu in cpus))
print("|---|---|" + "---|" * len(cpus))
for index, name in enumerate(names):
    size = LEN * int(name.partition("*")[2] or 1)
    both = traces[1 + 3 * index :][:2]
    counts = [map(len, both)] + [[cycles(trace, cpu) for trace in both] for cpu in cpus]
    print(f"| `{name}` |", *(" / ".join(f"{count / size:.2f}" for count in pair) + " |" for pair in counts), flush=True)
