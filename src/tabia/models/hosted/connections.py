"""litellm keeps HTTP clients for each event loop and never closes them. The last model to leave a loop does."""

import asyncio
from inspect import iscoroutinefunction
from weakref import WeakKeyDictionary

from tabia.models.hosted.library import litellm

_users: WeakKeyDictionary[asyncio.AbstractEventLoop, set[object]] = WeakKeyDictionary()


def use(user: object) -> None:
    _users.setdefault(asyncio.get_running_loop(), set()).add(user)


async def release(user: object) -> None:
    users = _users.get(asyncio.get_running_loop(), set())
    if user not in users:
        return
    users.remove(user)
    if not users:
        cache = litellm().in_memory_llm_clients_cache
        names = [
            name for name in cache.cache_dict if name.endswith(cache.update_cache_key_with_event_loop(""))
        ]
        for client in [cache.cache_dict.pop(name) for name in names]:
            if iscoroutinefunction(close := getattr(client, "close", None)):
                await close()
