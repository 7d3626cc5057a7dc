import asyncio

from arpent.core.tasks import sharing_the_loop


def test_other_tasks_run_while_a_long_list_is_gone_through():
    async def run():
        taken = []

        async def take():
            async for item in sharing_the_loop(range(1000)):
                taken.append(item)

        task = asyncio.create_task(take())
        await asyncio.sleep(0)
        meanwhile = len(taken)
        await task
        return meanwhile, taken

    meanwhile, taken = asyncio.run(run())
    assert 0 < meanwhile < 1000 and taken == list(range(1000))
