from django import template

from campaigns.undoing import cancellation_of_steps, confirmation_of_last_game, undone_answers

register = template.Library()
register.filter(cancellation_of_steps)
register.filter(confirmation_of_last_game)
register.filter(undone_answers)
