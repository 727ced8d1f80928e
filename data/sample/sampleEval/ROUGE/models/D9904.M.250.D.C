Anton Greyle, a decorated conservator with 27 years at Ostrany's National Library, received six years in prison for robbing it.
Corinne Valdry, the dealer who lent him money and then gave him a list of what to steal, received 11 years and was ordered to pay 7 million crowns.
At their trial Greyle explained that he pretended books were moldy, photographed them in his workshop and manufactured replicas in his shed.
Rarely requested items were replaced with paper of equal weight.
He labeled the substitutes too fragile to consult and cycled home with the originals.
The scheme collapsed when scholar Miriam Oduya noticed that the ruled lines in the Aldane Gospels were merely printed.
Greyle at first assisted and misled the detectives, led by Dana Korvath.
They caught up with the pair after ultraviolet light revealed a library mark on a page offered for auction abroad, and payments were discovered to a company in his dead mother's name.
Greyle then identified the driver, Pavel Durnik, who took police to a Port Eskel warehouse where 11 of the 14 works lay in a crate marked as piano parts.
Valdry claimed she thought the books came from a private estate, and her lawyer attacked Greyle's credibility.
However, a phone message telling Durnik to move the piano undermined her defense.
She plans to appeal.
The library has since replaced its director, restricted entry to the vault, added cameras and begun searching its staff.
