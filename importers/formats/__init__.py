"""From bytes to a draft. Each format has a reader, and `recognise.FORMATS` lists them all."""
