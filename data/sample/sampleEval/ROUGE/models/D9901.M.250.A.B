Neglect, rather than weather, was the main cause of the Harrow Gap dam failure, according to a commission led by retired judge Beatrix Anwell.
Consultants reported muddy seepage in 2025, 2027 and 2030, but the utility that owned the dam kept deferring an 11 million crown repair while paying dividends.
Internal erosion hollowed out the embankment.
One of three spillway gates had been broken for months, so when 11 inches of rain fell in April 2031, the lake rose until the weakened dam gave way.
Government oversight was minimal, with four inspectors responsible for 312 dams.
The warning system failed too.
Managers sat on the keeper's alarm for nearly two hours, and the siren batteries were dead.
Twenty minutes' notice might have saved most of the 47 victims.
Soldiers and helicopter crews saved hundreds of others, although incompatible radios hindered them.
Losses reached 640 million crowns, including hundreds of houses, roads, bridges, livestock and water plants.
The province apologized and accepted all 34 of the commission's recommendations.
It created an independent safety authority with 25 inspectors, which ordered nine other reservoirs lowered, and new sirens were installed.
The company's chairman resigned, and he and the chief engineer face negligent homicide charges.
The utility agreed to pay 210 million crowns without admitting liability.
Reconstruction, financed by a national and provincial fund of 480 million crowns, began slowly, and fewer than half the destroyed homes had been replaced after a year.
