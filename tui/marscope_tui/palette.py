"""The command palette's source."""

from textual.command import DiscoveryHit, Hits
from textual.system_commands import SystemCommandsProvider


class Actions(SystemCommandsProvider):
    async def discover(self) -> Hits:
        """In the app's order: sorted by name, an edit would be first, under a stray Enter."""
        for title, about, action, listed in self.app.get_system_commands(self.screen):
            if listed:
                yield DiscoveryHit(title, action, help=about)
