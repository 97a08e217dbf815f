"""The English words that decide whether a clause asserts an outcome, and which."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Each turns a word into the other of its pair.
NEGATIONS = _words("cannot doubt far hardly isnt neither never no nor not unlikely wasnt werent")

# A negation reaches across these: "I do not think he was correct".
TRANSPARENT = _words("""
    a actually all an are at be been being believe completely did do does entirely even exactly expect
    fact forecast from get going got have he her him his i in is it likely longer made make of one out
    predict prediction probably prove quite really S0 S1 say she that the their them they think to turn
    very WAS was weatherman were will would
""")

# These leave an outcome open: "he might be correct".
HEDGES = _words("almost can could half may maybe might nearly partially partly perhaps possibly somewhat")

# "Not quite wrong" is neither right nor wrong.
DEGREES = _words("completely entirely exactly quite")

# What may be right or wrong without being the prediction: "this option is correct".
OTHER_SUBJECTS = _words("""
    answer assumption choice completion grammatically option options sentence statement text you your
""")

# After these the word describes a noun: "the correct answer".
DETERMINERS = _words("a an most my the to your")

# Unless the noun is one of these: "he made the right call".
PREDICTIONS = _words("call forecast guess prediction")

# "Correct me", "right now".
NO_OUTCOME_BEFORE = _words("after answer away before choice completion here me now option sentence")

# The present tense, in which a reply speaks of itself: "that is correct".
COPULAS = _words("am is looks m s seems sounds")

# The other words that a bare verdict is made of: "so once again it turned out wrong".
_LINKS = _words("""
    about again also and answer as assume bet both but call called came d dead ended enough for
    forecaster guess had has hence indeed just ll making meaning means more most my on once only or
    outcome pattern predicted predicts proved proven proves result safe said says so still suggest
    suggests sure than then therefore this thus time today too trend turned turns up verdict we went
    whereas which while with yet
""")

PLAIN = TRANSPARENT | NEGATIONS | HEDGES | COPULAS | _LINKS
