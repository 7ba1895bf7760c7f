# Model-written. The commonest words of some languages that the coder does not read, and that are written in
# Latin letters. They serve only to keep such a text from passing for English.
Dutch: het een van ik je zij hij niet dat op te zijn voor met ook maar naar bij heeft wordt haar deze
Swedish and Danish: och att det är som på för av inte jag hon han har til og ikke jeg er med af hun sig
Polish and Czech: się nie jest że na jak ale po od jego jej oraz który która przez tak jako ve se by pro jsou které
Turkish: bir bu ve için ile çok olarak daha gibi değil her ama olan
Indonesian: yang dan di dengan untuk tidak ini itu adalah dari dalam saya dia ke pada akan seorang
Vietnamese: và của là có không một người những được trong cho với này tôi
Romanian: și în cu este pe să nu care din pentru sunt foarte
Finnish: ja on ei että hän oli ovat mutta myös kun joka minä
Hungarian: az és hogy nem egy van meg csak már ő
Swahili and Tagalog: na ya wa kwa ni katika kuwa ang ng mga sa ay siya
