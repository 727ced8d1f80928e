The loss of 14 manuscripts from the National Library of Ostrany was an inside job made easy by years of neglect.
The vault had not been fully checked for 19 years, 43 people had keys, camera recordings lasted three days, and nobody looked in employees' bags.
Money meant for new locks had gone to a lobby and cafe.
Above all, the head of conservation, Anton Greyle, could both remove a book and vouch for its return.
He exploited this for two years, substituting copies and dummies for works that he sold to a dealer, Corinne Valdry.
Both were imprisoned in 2032, and 12 of the works, among them the Aldane Gospels, are back.
A retired judge's inquiry made 26 recommendations, all of which the culture minister accepted.
Director Henrik Salvane stepped down and was succeeded by Sabine Okoro.
When the rare books department reopened in September 2032, only nine people had vault access, controlled by palm scanners and a two-person rule.
There are 140 cameras, alarmed tags on boxes and exit searches that apply even to the director.
Curators check conservators' work, independent specialists inspect without notice, and valuable parchments are identified by their follicle patterns.
A new law makes dealers document the past ownership of expensive manuscripts.
The reforms, costing 18 million crowns, have critics.
Scholars resent waiting three days for material when no reader was to blame, and the union objects to staff having to reveal their debts.
