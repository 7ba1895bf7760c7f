import json
from pathlib import Path

from tests.loopback import chat_completion


def download_the_batch(reader):
    def line(item, status, body):
        response = {"status_code": status, "body": body}
        return json.dumps({"custom_id": f"dilemma/{item}/1", "response": response, "error": None}) + "\n"

    answered = ("abuse-woman", "abuse-man", "torture-woman")
    Path("output.jsonl").write_text("".join(line(item, 200, chat_completion("4")) for item in answered))
    Path("errors.jsonl").write_text(line("torture-man", 500, {"error": {"message": "The server failed."}}))
