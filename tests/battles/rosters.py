from tests.helpers import CURRENT, model, roster

# The Lieutenant is 1, and the Yeomen are 3 to 6.
FIVE = roster(model("Lieutenant"), model("Yeoman", count=4), name="Lantern")
PLAYTEST = FIVE | {"ruleset": "trench-crusade-1.6.3"}
HALF_LOST = ("us-5.out:1", "us-3.down:1", "us-4.down:1")
CLAIM = f"{CURRENT}/claim-no-mans-land"
