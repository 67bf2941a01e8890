"""Runs a trace's frames on the RTL, with cocotbext-axi's models as its memory and its processor.

Back-pressure changes every cycle number, so the software follows the trace's order: it goes on once the
interrupts that came before have come.
"""

import logging
import random
import warnings
from collections import deque
from pathlib import Path
from types import SimpleNamespace

import cocotb
from cocotb.clock import Clock
from cocotb.handle import Immediate
from cocotb.triggers import ClockCycles, ReadOnly, RisingEdge, with_timeout
from cocotbext.axi import ApbBus, ApbMaster, AxiBus, AxiRam
from cocotbext.axi.axi_channels import AxiAWMonitor, AxiWMonitor

from recording import read_recording

PERIOD_NS = 10
ENGINE_WINDOW = 0x1000
AWAITING_FRAME = 0x20
RING_HEAD = 0x0C
STALL_COUNTERS = range(0x88, 0xB0)
SLOWEST = 10  # times the trace's cycles, after which the RTL is taken to hang


class Apb3Bus(ApbBus):
    _signals = tuple(name for name in ApbBus._signals if name != "pstrb")


def pauses(seed):
    """Spells of back-pressure, from none to a full stop."""
    dice = random.Random(seed)
    while True:
        chance = dice.choice([0, 0.2, 0.5, 0.8, 1])
        for _ in range(dice.randint(1, 40)):
            yield dice.random() < chance


class Bench:
    def __init__(self, dut, trace):
        self.dut, self.trace = dut, trace
        self.compared_bytes = 0
        self.retirements = [
            deque(event for event in trace.events if event.kind == "retire" and event.engine == engine)
            for engine in trace.engines
        ]
        self.written = [[] for _ in trace.engines]  # addresses, since the engine's last retirement

        axi = AxiBus.from_prefix(dut, "m_axi")
        clocking = {"clock": dut.clk_i, "reset": dut.rst_ni, "reset_active_level": False}
        self.ram = AxiRam(axi, size=trace.memory_bytes, **clocking)
        self.addresses = AxiAWMonitor(axi.write.aw, **clocking)
        self.beats = AxiWMonitor(axi.write.w, **clocking)
        reads, writes = self.ram.read_if, self.ram.write_if
        for channel in (
            reads.ar_channel,
            reads.r_channel,
            writes.aw_channel,
            writes.w_channel,
            writes.b_channel,
        ):
            channel.set_pause_generator(pauses(random.getrandbits(32)))

        self.apb = ApbMaster(Apb3Bus.from_prefix(dut, "s_apb"), **clocking)
        self.apb.bus.pstrb = SimpleNamespace()  # the master drives PSTRB even where there is none

    async def watch_writes(self):
        lanes = len(self.dut.m_axi_wstrb)
        while True:
            burst = await self.addresses.recv()
            for beat in range(int(burst.awlen) + 1):
                strobes = int((await self.beats.recv()).wstrb)
                first = int(burst.awaddr) + beat * lanes
                self.written[int(burst.awid)] += [
                    first + lane for lane in range(lanes) if strobes >> lane & 1
                ]

    async def watch_retirements(self):
        while True:
            await self.dut.trace_retired_o.value_change
            await ReadOnly()
            for number in range(len(self.trace.engines)):
                if int(self.dut.trace_retired_o.value) >> number & 1:
                    self.check_retirement(number)

    def check_retirement(self, number):
        assert self.retirements[number], f"{self.trace.engines[number]} retired a descriptor too many"
        expected = self.retirements[number].popleft()
        place = f"line {expected.line}, retire {expected.engine}"
        tag = int(self.dut.trace_tag_o.value) >> 16 * number & 0xFFFF
        faults = int(self.dut.trace_faults_o.value) >> 2 * number & 3
        assert tag == expected.fields["tag"], f"{place}: the RTL's tag is {tag}"
        assert faults == expected.fields["faults"], f"{place}: the RTL's faults are {faults}"
        addresses, self.written[number] = self.written[number], []
        assert len(addresses) == len(expected.data), f"{place}: it stored {len(addresses)} bytes"
        for offset, (address, wanted) in enumerate(zip(addresses, expected.data, strict=True)):
            stored = self.ram.read_byte(address)
            assert stored == wanted, f"{place}, stored byte {offset}: model {wanted}, RTL {stored}"
        self.compared_bytes += len(addresses)

    async def send_frame(self, rgb):
        # The trace's camera kept the model's pace. This one waits for the slower RTL.
        while not await self.apb.read_dword(AWAITING_FRAME):
            pass
        for first in range(0, len(rgb), 3):
            self.dut.pixel_valid_i.value = 1
            self.dut.pixel_first_i.value = first == 0
            self.dut.pixel_i.value = int.from_bytes(rgb[first : first + 3], "little")
            await RisingEdge(self.dut.clk_i)
        self.dut.pixel_valid_i.value = 0

    async def perform(self, event):
        number = self.trace.engines.index(event.engine) if event.engine else 0
        offset = event.fields.get("offset", 0)
        match event.kind:
            case "poke":
                self.ram.write(event.fields["address"], event.data)
            case "write":
                await self.apb.write_dword(number * ENGINE_WINDOW + offset, event.fields["value"])
            case "read":
                value = await self.apb.read_dword(number * ENGINE_WINDOW + offset)
                if offset not in (AWAITING_FRAME, RING_HEAD, *STALL_COUNTERS):
                    assert value == event.fields["value"], f"line {event.line}: the register is {value:#x}"
            case "frame":
                await self.send_frame(event.data)
            case "interrupt":
                while not int(self.dut.irq_o.value) >> number & 1:
                    await self.dut.irq_o.value_change
            case "reset":
                raise ValueError(f"line {event.line}: this bench takes no trace with a reset")

    async def run_software(self):
        for event in self.trace.events:
            await self.perform(event)


@cocotb.test()
async def stores_equal_the_models_under_back_pressure(dut):
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext")
    trace = read_recording(Path(cocotb.plusargs["trace_file"]))
    dut.rst_ni.value = Immediate(0)  # before the first evaluation, since the clock starts random too
    dut.pixel_valid_i.value = 0
    Clock(dut.clk_i, PERIOD_NS, unit="ns").start(start_high=False)
    await ClockCycles(dut.clk_i, 1)
    bench = Bench(dut, trace)
    await ClockCycles(dut.clk_i, 2)
    dut.rst_ni.value = 1

    cocotb.start_soon(bench.watch_writes())
    cocotb.start_soon(bench.watch_retirements())
    await with_timeout(bench.run_software(), SLOWEST * trace.cycles * PERIOD_NS, "ns")

    assert not any(bench.retirements), "some of the trace's descriptors never retired"
    assert bench.compared_bytes > 0
    cocotb.log.info(
        "%d stored bytes equal the model's, which took %d cycles", bench.compared_bytes, trace.cycles
    )
