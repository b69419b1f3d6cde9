from django.urls import path

from rosters.views import owner, reader

urlpatterns = [
    path("w/<slug:slug>.<slug:extension>", owner.download, name="download"),
    path("w/<slug:slug>/print", owner.print_options, name="print"),
    path("w/<slug:slug>/print/ahead", owner.print_ahead, name="print-ahead"),
    path("w/<slug:slug>/share", owner.share, name="share"),
    path("w/<slug:slug>/links", owner.change_links, name="links"),
    path("s/<slug:token>", reader.shared, name="shared"),
    path("s/<slug:token>.<slug:extension>", reader.shared_file, name="shared-file"),
    path("s/<slug:token>/pictures/<slug:key>/<slug:size>.jpg", reader.shared_picture, name="shared-picture"),
    path("s/<slug:token>/preview.jpg", reader.shared_preview, name="shared-preview"),
    path("s/<slug:token>/copy", reader.copy_shared, name="copy-shared"),
]
