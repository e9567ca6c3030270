"""OSC and TUIO packets, built byte by byte, and a port on this machine to send them to."""

import socket
import struct

CURSOR, MARKER, BLOB = "/tuio/2Dcur", "/tuio/2Dobj", "/tuio/2Dblb"


def osc_string(text):
    return text.encode() + bytes(4 - len(text) % 4)


def osc_message(*arguments, address=CURSOR):
    tags = "".join({str: "s", int: "i", float: "f"}[type(each)] for each in arguments)
    data = b"".join(osc_string(each) if tag == "s" else struct.pack(">" + tag, each)
                    for tag, each in zip(tags, arguments))
    return osc_string(address) + osc_string("," + tags) + data


def osc_bundle(*elements):
    sized = b"".join(struct.pack(">i", len(element)) + element for element in elements)
    return osc_string("#bundle") + struct.pack(">q", 1) + sized


def tuio_bundle(number, moved, alive=None, address=CURSOR, source="table@127.0.0.1", speed=0.0):
    """One frame. `moved` maps session ids to the values of their `set`, without the speeds."""
    messages = [("source", source)] if source else []
    messages.append(("alive", *(moved if alive is None else alive)))
    messages += [("set", session, *values, speed, 0.0, 0.0) for session, values in moved.items()]
    messages.append(("fseq", number))
    return osc_bundle(*(osc_message(*message, address=address) for message in messages))


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def transmit(receiver, port, packet):
    """Sends a packet over loopback, and waits until the [netreceive] box has passed it on."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as tracker:
        tracker.sendto(packet, ("127.0.0.1", port))
    for _ in range(500):
        receiver.pd.poll()
        if receiver.take(0):
            return
        receiver.pd.poll(0.01)
    raise AssertionError("the packet never arrived")
