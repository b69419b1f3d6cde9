"""`firestep backup` and `firestep restore`: a whole site as one file, whichever database it is on."""
