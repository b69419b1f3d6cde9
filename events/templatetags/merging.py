from django import forms, template

register = template.Library()


@register.filter
def hidden_initial(field: forms.BoundField) -> str:
    """Django adds this to a field by itself, unless the template lays out the field's options."""
    return field.as_hidden(only_initial=True) if field.field.show_hidden_initial else ""
