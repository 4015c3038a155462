"""A SOCKS 5 proxy on loopback, which connects only to the ports of the fakes that it is given."""

import select
import socket
from socketserver import StreamRequestHandler
from urllib.parse import urlsplit

from tests.support.loopback import LoopbackServer


class SocksProxy(LoopbackServer):
    def __init__(self, *fakes):
        self.allowed, self.reached = {urlsplit(fake.url).port for fake in fakes}, set()
        super().__init__(_Handler)
        self.url = self.url.replace("http", "socks5")


class _Handler(StreamRequestHandler):
    def handle(self):
        proxy, (_, methods) = self.server.fake, self.rfile.read(2)
        self.rfile.read(methods)
        self.wfile.write(b"\x05\x00")
        # Four bytes of command, four of an IPv4 address, and two of port.
        port = int.from_bytes(self.rfile.read(10)[-2:])
        if port not in proxy.allowed:
            return
        proxy.reached.add(port)
        with socket.create_connection(("127.0.0.1", port)) as server:
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            other_end = {server: self.request, self.request: server}
            while True:
                ready = select.select(other_end, [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return
                other_end[ready].sendall(data)
