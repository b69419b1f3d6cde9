from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save, pre_delete, pre_save


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import erasing, passwords, sessions

        pre_save.connect(sessions.lock_player, sender="auth.User")
        pre_delete.connect(sessions.lock_player, sender="auth.User")
        # Signals, so that `manage.py changepassword` and the admin shut browsers out as the pages do.
        post_save.connect(passwords.user_saved, sender="auth.User")
        post_delete.connect(erasing.account_deleted, sender="accounts.Account")
