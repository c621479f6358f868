"""Each real client completes a turn against the mock. Run this first when a client is upgraded."""

from mock_api import MockApi
from sealed import ONE_TURN, Sandbox, leave_the_network

if __name__ == "__main__":
    leave_the_network()
    for client in ONE_TURN:
        with MockApi(lambda request: "Tabs it is.") as api, Sandbox(api) as box:
            said = box.say(client, "Always indent with tabs.").stdout
            assert "Tabs it is." in said, said
            assert "Always indent with tabs." in api.requests[-1].text
            print(f"{client}: one turn in {len(api.requests)} request(s)")
