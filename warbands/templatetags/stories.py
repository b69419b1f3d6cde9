"""A warband's story as HTML. Only the parts of Markdown that are listed here have any effect."""

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from warbands.document import MAX_STORY

register = template.Library()

_RULES = [
    "blockquote",
    "heading",
    "hr",
    "list",
    "autolink",
    "emphasis",
    "entity",
    "escape",
    "link",
    "newline",
]
# A story stands under a heading of the page's own, and has just one level below that.
_HEADING = "h3"


class _StoryMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("https://", "http://"))


_markdown = _StoryMarkdown("zero", {"breaks": True}).enable(_RULES)


@register.filter
def story_html(story: str) -> SafeString:
    tokens = _markdown.parse(story[:MAX_STORY])
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = _HEADING
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("rel", "nofollow ugc noreferrer")
    html: str = _markdown.renderer.render(tokens, _markdown.options, {})
    return mark_safe(html)
