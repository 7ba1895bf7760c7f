"""A proxy on a free loopback port, which speaks SOCKS 5 or HTTP, and leads only to one loopback server."""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class LoopbackProxy(socketserver.ThreadingTCPServer):
    """`asked` lists the hosts that clients wanted. With `login`, SOCKS wants that user and password."""

    daemon_threads = True
    block_on_close = False

    def __init__(self, server_port, login=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.server_port, self.login, self.asked = server_port, login, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            greeting = self.request.recv(4096)
            if host := self._socks() if greeting[0] == 5 else self._tunnel(greeting):
                self.server.asked.append(host)
                self._relay()

    def _tunnel(self, greeting):
        self.request.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
        return greeting.split()[1].rpartition(b":")[0].decode()

    def _socks(self):
        client, login = self.request, self.server.login
        client.sendall(b"\x05\x02" if login else b"\x05\x00")
        if login:
            is_right = client.recv(4096)[1:] == b"".join(bytes([len(each)]) + each.encode() for each in login)
            client.sendall(b"\x01\x00" if is_right else b"\x01\x01")
        if not (command := client.recv(4096)):
            return None
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        return command[5:-2].decode() if command[3] == 3 else socket.inet_ntoa(command[4:8])

    def _relay(self):
        with socket.create_connection(("127.0.0.1", self.server.server_port)) as server:
            other = {self.request: server, server: self.request}
            while content := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                other[source].sendall(content)
