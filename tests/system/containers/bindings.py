# SPDX-License-Identifier: BSD-2-Clause
"""The Python package on real Xen. tests/host/test_bindings.py has what needs none."""

import asyncio
import faulthandler
import gc
import os
import signal
import subprocess
import sys
import tarfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chaos

SMALL = {"memory": 48, "vif": []}
NOOP = "/usr/share/chaos/examples/noop.cfg"
TRICKY = "a\"; memory = 9 # 'é' \\x41, $b"


def probe(name, words, **settings):
    return chaos.Config(
        NOOP, name=name, kernel="/opt/test-guests/probe", memory=2, extra=words, **settings
    )


def eventually(condition):
    deadline = time.monotonic() + 25
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)


def descriptors():
    return len(os.listdir("/proc/self/fd"))


def interrupt_when(condition):
    def watch():
        eventually(condition)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=watch).start()


class Case(unittest.TestCase):
    def setUp(self):
        # A shell has its background commands ignore it.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        faulthandler.dump_traceback_later(120, exit=True)
        self.host = self.enterContext(chaos.Host())

    def names(self):
        return [guest.name for guest in self.host.guests()[1:]]

    def tearDown(self):
        self.assertEqual(self.names(), [])

    def idle(self, **settings):
        return self.host.start("box", ["sleep", "9999"], **SMALL | settings)


class MainPath(Case):
    def test_run_passes_values_and_bytes(self):
        script = 'cat; printf %s "$1$A" >&2; exit 3'
        data = bytes(range(256)) * 300
        command = ["sh", "-c", script, "sh", TRICKY]
        done = self.host.run("box", command, input=data, env={"A": TRICKY}, **SMALL)
        self.assertEqual((done.returncode, done.cause), (3, "exited"))
        self.assertEqual((done.stdout, done.stderr), (data, TRICKY.encode() * 2))
        self.assertRaises(subprocess.CalledProcessError, done.check_returncode)
        with self.assertRaises(chaos.NotFound) as caught:
            self.host.run("missing", ["true"])
        self.assertEqual(caught.exception.code, "not-found")

    def test_fork_exec_files_and_events(self):
        with self.host.events() as events, self.idle(name="parent") as parent:
            Path("sent").write_bytes(b"\xff\0")
            parent.guest.copy_to("sent", "/file")
            with parent.guest.fork("child", labels={"note": TRICKY}) as child:
                self.assertEqual(child.config().label("note"), TRICKY)
                done = child.exec(["sh", "-c", 'cat /file; printf %s "$0"', b"\xfe"], check=True)
                self.assertEqual(done.stdout, b"\xff\0\xfe")
            kinds = []
            while "destroyed" not in kinds:
                event = events.get(timeout=25)
                kinds += [event.kind] if event.name == "child" else []
        self.assertEqual(parent.returncode, 137)

    def test_ctrl_c_and_asyncio_leave_no_guest(self):
        interrupt_when(self.names)
        with self.assertRaises(KeyboardInterrupt):
            self.host.run("box", ["sleep", "9999"], **SMALL)
        self.assertEqual(self.names(), [])

        async def main():
            with self.host.events() as events:
                task = asyncio.create_task(self.host.run_async("box", "sleep 9999", **SMALL))
                async for event in events:
                    if event.kind == "created":
                        break
            task.cancel()
            with self.assertRaises(asyncio.CancelledError):
                await task
            self.assertEqual(self.names(), [])

        asyncio.run(main())


class InDepth(Case):
    def test_the_defaults_need_only_an_image_and_a_command(self):
        done = self.host.run("box", "echo 'two words'")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, b"two words\n", b""))

    def test_failures_have_their_classes(self):
        self.assertRaises(chaos.NoCommand, self.host.run, "box", ["absent"], **SMALL)
        self.assertRaises(chaos.CannotRun, self.host.run, "box", ["/etc/passwd"], **SMALL)
        self.assertRaisesRegex(chaos.Invalid, "NUL", self.host.guest, "Domain-0\0")
        with self.host.create(probe("one", "")) as guest:
            self.assertRaises(chaos.Exists, self.host.create, probe("one", ""))
            self.assertRaises(TimeoutError, guest.wait_ready, 0.05)
            self.assertRaises(chaos.Timeout, guest.wait, 0)
            self.assertRaisesRegex(chaos.Invalid, "range", guest.set_vcpus, 2**32 + 1)
        self.assertRaises(LookupError, guest.pause)
        self.host.close()
        self.assertRaisesRegex(chaos.Invalid, "closed", self.host.guests)
        self.host = chaos.Host()

    def test_limits_on_time_output_and_memory(self):
        with self.assertRaises(subprocess.TimeoutExpired) as caught:
            self.host.run("box", ["sh", "-c", "echo on; sleep 9999"], timeout=3, **SMALL)
        self.assertEqual(caught.exception.stdout, b"on\n")
        self.assertEqual(self.names(), [])
        done = self.host.run("box", ["yes"], output_limit=5, text=True, **SMALL)
        self.assertEqual((done.stdout, done.truncated, done.returncode), ("y\ny\ny", True, 141))
        done = self.host.run("box", ["tail", "/dev/zero"], **SMALL)
        self.assertEqual((done.returncode, done.cause), (137, "out-of-memory"))
        self.host.run("box", ["reboot", "-f"], **SMALL)

    def test_streams_signals_and_terminals(self):
        with self.idle() as box:
            script = 'trap "exit 9" TERM; read a; echo "<$a>" >&2; sleep 9999 & wait'
            streams = {"stdin": chaos.PIPE, "stdout": chaos.PIPE, "stderr": chaos.STDOUT}
            with box.guest.start(["sh", "-c", script], **streams) as shell:
                shell.stdin.write(b"line\n")
                self.assertEqual(shell.stdout.readline(), b"<line>\n")
                self.assertIsNone(shell.poll())
                self.assertRaises(subprocess.TimeoutExpired, shell.wait, 0.01)
                shell.terminate()
                self.assertEqual(shell.wait(), 9)
            with box.guest.start("sh -c 'read a; stty size'", terminal=True, **streams) as shell:
                shell.resize(11, 77)
                self.assertIn(b"11 77", shell.communicate(b"\n")[0])
            with open("out", "wb") as file:
                options = {"env": {"A": "b"}, "user": "app", "workdir": "/tmp"}
                box.guest.exec("sh -c 'echo $A $PWD $(id -u)'", stdout=file, **options)
            self.assertEqual(Path("out").read_text(), "b /tmp 1000\n")
            self.assertRaises(subprocess.TimeoutExpired, box.guest.exec, "sleep 777", timeout=0.2)
            eventually(lambda: b"777" not in box.guest.exec("ps").stdout)
            with open("etc.tar", "wb") as file:
                box.guest.copy_from("/etc/passwd", file)
            with open("etc.tar", "rb") as file:
                box.guest.copy_to(file, "/tmp")
            box.guest.copy_from("/tmp/passwd", Path("back"))
            with tarfile.open("etc.tar") as archive:
                self.assertEqual(archive.extractfile("passwd").read(), Path("back").read_bytes())

    def test_a_guests_life(self):
        config = probe("one", "ready lines=2", maxvcpus=1)
        with self.host.events() as events, self.host.create(config, paused=True) as guest:
            created = events.get(25)
            self.assertEqual((created.kind, created.uuid), ("created", guest.uuid))
            self.assertEqual((guest.state, guest.phase, guest.vcpus), ("paused", "paused", 1))
            guest.unpause()
            guest.wait_ready()
            guest.rename("two")
            self.assertEqual(self.host.guest_by_uuid(guest.uuid).name, "two")
            self.assertEqual(self.host.guest(guest.id).name, "two")
            eventually(lambda: b"line 2" in self.host.log("two"))
            steps = []
            guest.save("one.save", progress=lambda done, total: steps.append(total))
            self.assertGreaterEqual(max(steps), 2 << 20)
        with self.host.events(created.cursor) as events:
            self.assertIn("renamed", [event.kind for event in iter(lambda: events.get(0), None)])
        with self.host.restore("one.save", name="three", labels={"a": TRICKY}) as guest:
            self.assertEqual((guest.name, guest.config().label("a")), ("three", TRICKY))
            log = self.host.follow_log("three")
            threading.Timer(1, guest.shutdown).start()
            self.assertIn(b"resumed", b"".join(log))
            self.assertIsNone(guest.wait(25))

    def test_networks_pools_devices_and_images(self):
        host = self.host
        self.assertEqual(host.info()["xen_major"], 4)
        self.assertTrue(host.has_daemon())
        host.add_network("inner", "10.77.0.0/24", "fd77::/64", internal=True)
        config = probe("one", "ready", vif={"network": "inner"})
        host.add_pool(config, 2)
        with host.create(config) as guest:
            self.assertRegex(guest.addresses()[0], r"^10\.77\.0\.")
            self.assertEqual([(pool.target, pool.hits) for pool in host.pools()], [(2, 1)])
            network = next(network for network in host.networks() if network.name == "inner")
            self.assertEqual((network.subnet6, network.internal), ("fd77::/64", True))
            Path("a,b").write_bytes(bytes(1 << 20))
            disk = {"target": Path("a,b").resolve(), "vdev": "xvda"}
            self.assertEqual(guest.attach("disk", disk), 51712)
            self.assertEqual(guest.config().string("disk.target"), str(disk["target"]))
            guest.detach("disk", "xvda", force=True)
            self.assertRaises(chaos.Invalid, guest.attach, "vif", {"bridge": "xenbr0,mtu=900"})
        host.remove_pool(host.pools()[0].config)
        host.remove_network("inner")
        self.assertEqual(host.import_image("layout", "second").id, host.image("box").id)
        self.assertIn("second:latest", [name for image in host.images() for name in image.names])
        host.remove_image("second")
        pulled = host.pull_image(os.environ["REGISTRY"] + "/remote", "pulled")
        self.assertIn("pulled:latest", pulled.names)
        host.remove_image("pulled")
        host.run("box", "touch /data/file", volumes=["kept:/data"], check=True, **SMALL)
        self.assertEqual([volume.name for volume in host.volumes()], ["kept"])
        host.remove_volume("kept")
        host.bake(chaos.Config(NOOP), "first")
        host.export_baked("first", "export")
        with open("export", "rb") as file:
            host.import_baked(file, "again")
        baked = {image.name: image for image in host.baked_images()}
        self.assertEqual(baked["again"].config.number("memory"), 1)
        host.remove_baked("first")
        host.remove_baked("again")

    def test_changes_to_a_running_guest(self):
        config = probe("one", "ready targets", maxmem=4, maxvcpus=2)
        with self.host.create(config) as guest:
            guest.wait_ready()
            guest.set_memory(3)
            guest.set_vcpus(2)
            eventually(lambda: b"memory-target: 3072\nvcpus: 2" in self.host.log("one"))
            guest.pause()
            self.assertEqual(guest.refresh().state, "paused")
            guest.unpause()
            guest.update_config(config.replace(cmdline="ready second"))
            guest.reboot()
            eventually(lambda: b"ready second" in self.host.log("one"))
        with self.host.create(chaos.Config(NOOP)) as guest:
            guest.wait_ready()
            guest.bake("warm")
        self.assertIn("warm", [image.name for image in self.host.baked_images()])
        self.host.remove_baked("warm")

    def test_a_cancelled_save_keeps_the_guest(self):
        with self.host.create(probe("one", "ready stubborn")) as guest:
            guest.wait_ready()
            interrupt_when(lambda: guest.refresh().phase == "saving")
            self.assertRaises(KeyboardInterrupt, guest.save, "no.save", timeout=9999)
            self.assertEqual(guest.refresh().phase, "running")
            self.assertRaises(ZeroDivisionError, guest.save, "no.save", progress=lambda *_: 1 / 0)
            with self.assertRaises(chaos.Cancelled):
                threading.Timer(1, guest.cancel).start()
                guest.save("no.save")
            self.assertFalse(Path("no.save").exists())

    def test_a_cancellation_at_any_moment_leaves_nothing(self):
        async def cancel(work, delay):
            task = asyncio.create_task(work)
            await asyncio.sleep(delay)
            was_running = task.cancel()
            try:
                made = await task
            except asyncio.CancelledError:
                return was_running
            for guest in made if isinstance(made, list) else [made]:
                guest.destroy()

        async def main(parent):
            cancelled = 0
            for delay in 0, 0.002, 0.01, 0.04:
                for work in (
                    self.host.create_async(chaos.Config(NOOP)),
                    parent.fork_many_async(["one", "two"]),
                    self.host.run_async("box", "sleep 9999", **SMALL),
                ):
                    cancelled += bool(await cancel(work, delay))
                    self.assertEqual(self.names(), ["parent"])
            self.assertGreaterEqual(cancelled, 6)
            async with await parent.fork_async("three") as child:
                self.assertEqual((await child.exec_async("hostname")).stdout, b"three\n")

        with self.idle(name="parent", tenant="t") as parent:
            parent.guest.wait_ready()
            asyncio.run(main(parent.guest))

    def test_a_wait_blocks_no_other_thread_and_outlasts_a_close(self):
        host = chaos.Host()
        guest, events = host.create(probe("one", "ready")), host.events()
        with ThreadPoolExecutor(12) as pool:
            waits = [pool.submit(guest.wait) for _ in range(4)]
            readers = [pool.submit(list, events) for _ in range(2)]
            runs = [pool.submit(host.run, "box", ["echo", n], **SMALL) for n in "abcd"]
            self.assertEqual(b"".join(run.result().stdout for run in runs), b"a\nb\nc\nd\n")
            host.close()
            self.assertFalse(any(future.done() for future in waits + readers))
            events.close()
            seen = [event for reader in readers for event in reader.result()]
            self.assertEqual(len({event.cursor for event in seen}), len(seen))
            self.assertGreaterEqual([event.kind for event in seen].count("created"), 4)
            guest.destroy()
            self.assertEqual([wait.result() for wait in waits], [None] * 4)

    def test_handles_are_freed_in_any_order(self):
        gc.collect()
        before = descriptors()
        host = chaos.Host()
        guest = host.create(chaos.Config(NOOP))
        listed, events = host.guests()[1], host.events()
        del host, guest
        gc.collect()
        self.assertGreater(descriptors(), before + 3)
        listed.destroy()
        cycle = [events, listed, chaos.Host()]
        cycle += [cycle, cycle[2].guests(), cycle[2].run("box", "true", **SMALL)]
        del cycle, listed, events
        eventually(lambda: gc.collect() >= 0 and descriptors() == before)

    def test_a_forked_process_neither_uses_nor_holds_the_parents_handles(self):
        program = """if True:
            import chaos, os, sys, warnings
            warnings.simplefilter("ignore")
            host, config = chaos.Host(), chaos.Config(name="kept")
            box = host.start("box", "sleep 9999", name="bound", memory=48, vif=[])
            cat = box.guest.start("cat", stdin=chaos.PIPE, stdout=chaos.PIPE)
            reader, writer = os.pipe()
            if os.fork():
                os.close(writer)
                os.read(reader, 1)
                print(cat.communicate(b"echoed")[0].decode(), flush=True)
                os._exit(0)
            for use in host.guests, box.guest.destroy, box.wait:
                try:
                    use()
                except chaos.Invalid:
                    print("refused")
            box.close()
            print(config.string("name"), chaos.Host().guests()[1].name, flush=True)
            os.write(writer, b"x")
            sys.stdin.read()
        """
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", program], **pipes) as python:
            self.addCleanup(python.kill)
            self.assertEqual(python.wait(60), 0)
            lines = [python.stdout.readline().strip() for _ in range(5)]
            self.assertEqual(lines, ["refused"] * 3 + ["kept bound", "echoed"])
            eventually(lambda: not self.names())


if __name__ == "__main__":
    unittest.main(verbosity=2)
