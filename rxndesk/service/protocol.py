"""Everything that may pass between the window and its service."""

from rxndesk.service import messages, notebook_messages

Request = messages.Request | notebook_messages.Request
Reply = messages.Reply | notebook_messages.Reply
