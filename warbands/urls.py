from django.urls import path

from warbands.views import builder, history, home, lists, pictures, recovery, variations

urlpatterns = [
    path("", home.home, name="home"),
    path("new", lists.new, name="new"),
    path("compare", variations.compare_warbands, name="compare-warbands"),
    path("w/<slug:slug>", builder.builder, name="builder"),
    path("w/<slug:slug>/copy", home.copy, name="copy"),
    path("w/<slug:slug>/variation", variations.variation, name="variation"),
    path("w/<slug:slug>/delete", home.delete, name="delete"),
    path("w/<slug:slug>/undelete", home.undelete, name="undelete"),
    path("w/<slug:slug>/move", lists.move_warband, name="move"),
    path("w/<slug:slug>/history", history.history, name="history"),
    path("w/<slug:slug>/compare", history.compare_revisions, name="compare"),
    path("w/<slug:slug>/dismiss", home.dismiss, name="dismiss"),
    path("w/<slug:slug>/pictures", pictures.upload_picture, name="upload-picture"),
    path("w/<slug:slug>/pictures/unused", pictures.unused_pictures, name="unused-pictures"),
    path("w/<slug:slug>/pictures/<slug:key>/<slug:size>.jpg", pictures.picture, name="picture"),
    path("edit/<slug:token>", home.edit_link, name="edit-link"),
    path("recovery", recovery.recovery, name="recovery"),
    path("recover/<slug:token>", recovery.recover_warbands, name="recover"),
]
