from django import forms, template

register = template.Library()


@register.filter
def shown_value(field: forms.BoundField) -> str:
    """The hidden input that a MergingForm needs, for a field whose options are rendered one by one."""
    return field.as_hidden(only_initial=True) if field.field.show_hidden_initial else ""
