"""Mail that has come back."""

from cashops.domains.collections.columns import FILE_ID, SOURCE_FILE, moment, table
from cashops.engine.tables import text
from cashops.messaging.returned import KINDS

REPLIES = table(
    "replies",
    "Each message that has come back, and what kind it is.",
    FILE_ID,
    SOURCE_FILE,
    text("kind", "Only a reply is a person's. One that is unreadable is treated as a reply.", *KINDS),
    text("sender", "The address that it says it is from.").optional,
    moment("sent_at", "By its header, or else when it arrived; in UTC."),
    text("subject", "As text.").optional,
    text("text", "Its first 20,000 characters, as text.").optional,
    text("diagnosis", "What a server said, or why it cannot be read.").optional,
    text("addresses", "Those that a report is about, or the others that a reply may be from, as a JSON list."),
    text("message_ids", "Those of the messages that it answers or quotes, as a JSON list."),
    key=("file_id",),
)
