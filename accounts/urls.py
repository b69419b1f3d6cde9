from django.urls import path

from accounts.views import account, auth, passwords

urlpatterns = [
    path("account", account.overview, name="account"),
    path("account/sign-up", auth.sign_up, name="sign-up"),
    path("account/sign-in", auth.sign_in, name="sign-in"),
    path("account/sign-out", auth.sign_out, name="sign-out"),
    path("account/password", passwords.change, name="password-change"),
    path("account/reset", passwords.reset, name="password-reset"),
    path("account/reset/sent", passwords.reset_sent, name="password-reset-sent"),
    path(
        "account/reset/<slug:uidb64>/<slug:token>",
        passwords.ResetConfirmView.as_view(),
        name="password-reset-confirm",
    ),
    path("account/export", account.export, name="account-export"),
    path("account/delete", account.delete, name="account-delete"),
]
