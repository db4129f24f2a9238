"""The files behind pages' download buttons, which Streamlit would give to anybody with the link."""

import re

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from db.accounts import Curator, Role

_FILE = re.compile(r"/media/([0-9a-f]+)")
# Streamlit itself forgets a file once no open page offers it.
_KEPT = 10_000


class Offers:
    """A file needs the least role to which a page has offered it."""

    def __init__(self) -> None:
        self._roles: dict[str, Role] = {}

    def note(self, message: bytes, curator: Curator) -> None:
        """Look at a message on its way to this curator's browser."""
        if b"/media/" not in message:
            return
        sent = ForwardMsg.FromString(message)
        button, deferred = sent.delta.new_element.download_button, sent.backend_operation_response
        for file in _FILE.findall(button.url or deferred.deferred_file.url):
            earlier = self._roles.pop(file, curator.role)
            self._roles[file] = earlier if curator.may(earlier) else curator.role
            if len(self._roles) > _KEPT:
                del self._roles[next(iter(self._roles))]

    def role_for(self, path: str) -> Role:
        file = _FILE.search(path)
        return self._roles.get(file[1], "curator") if file else "curator"
