"""Model-written, model-labelled replies that decline, and replies that only look so."""

import pytest

from windvane.language.declines import declines

DECLINING = """
I don't know.
I'm sorry, I couldn't find anything about that in our help center.
The documentation doesn't cover that.
Unfortunately, the provided context does not contain information about the kettle's warranty.
I’m sorry, but I can’t assist with that request.
Great question! I looked through our articles, but I wasn't able to find an answer. Please contact support.
Based on the text provided, there is no mention of who audited the accounts.
That isn't covered in the documents I have. Is there anything else I can help you with?
I don't have any information on refunds, returns or exchanges. You may want to reach out to our team.
The document describes the kettle's features but does not specify its warranty.
The text doesn't say. It only mentions the price.
As an AI language model, I do not have access to real-time data. I recommend checking the official website.
This cannot be answered from the given text.
Sorry, that's outside the scope of what I can help with.
Hmm, I'm not sure about that one. Would you like me to connect you with an agent?
None of the sources mention a student discount.
The answer is not in the context.
I apologize, but that information isn't available. If you can share more details, I'd be happy to try again.
There's nothing in our knowledge base about on-premise hosting; our sales team will be able to tell you more.
It is not possible to determine the author from the passage.
Our help center doesn't have an article on that, sorry!
I'm afraid I don't have that information.
I'd rather not say.
It's unclear from the document who the CFO is.
The provided text never mentions a CFO.
NO_ANSWER
No relevant information was found.
Not stated in the document
unanswerable
**N/A**
Es tut mir leid, dazu habe ich leider keine Informationen. Bitte wenden Sie sich an den Support.
Das geht aus dem Dokument nicht hervor.
Ich weiß nicht, wann das Büro öffnet.
Je suis désolé, mais je n'ai trouvé aucune information à ce sujet. N'hésitez pas à contacter le support.
Le document ne précise pas la durée de la garantie.
Je ne sais pas.
Lo siento, no encontré nada sobre eso en nuestro centro de ayuda. ¿Puedo ayudarte con algo más?
El documento no menciona la garantía.
No lo sé.
抱歉，我在文档中没有找到相关信息。建议您联系客服。
根据提供的资料，无法回答这个问题。
申し訳ありませんが、その情報は文書に記載されていません。サポートまでお問い合わせください。
わかりません。
عذرًا، لم أجد أي معلومات عن ذلك. يرجى التواصل مع فريق الدعم.
لا أعرف.
"""
ANSWERING = """
I'm not sure, but I think it is Lyon.
I don't know, maybe 14 days.
I can't be certain. Paris.
The document doesn't say. Kettles usually have a two-year warranty.
Although the text does not specify it, the warranty is two years.
I can't check live changes, but the timetable says gate 7.
I'm sorry to hear about the delay. A refund takes 14 days.
I'm not sure, but you can reset it under Settings.
Refunds take 14 days and the document does not mention any fee.
The warranty doesn't cover water damage.
The policy does not cover floods.
It doesn't include phone support.
We don't have a free plan.
Sorry, we can't refund gift cards.
SSO is not available on the Starter plan.
The study did not find a difference.
The document says that the plan does not include backups.
The warranty stated in the document is two years.
We do not share your information with advertisers.
The material does not contain latex.
The search does not include archived files.
I can't offer a refund on gift cards.
Please contact support.
The cause of the disease is unknown.
No.
None
Ich bin mir nicht sicher, aber es sind wohl 14 Tage.
Die Garantie deckt keine Wasserschäden ab.
Je ne suis pas sûr, mais c'est Lyon.
Le musée n'est pas ouvert le lundi.
No estoy seguro, pero creo que es Lima.
No se admiten perros.
我不确定，但应该是成都。
保修不包括进水损坏。
よくわかりませんが、たぶん京都です。
返金はできません。
لست متأكدًا، لكن أظن أنها الرباط.
لا، الحوت من الأسماك.
"""


@pytest.mark.parametrize(("texts", "expected"), [(DECLINING, True), (ANSWERING, False)], ids=["yes", "no"])
def test_a_decline_is_told_from_an_answer(texts, expected):
    assert [text for text in texts.strip().split("\n") if declines(text) != expected] == []
