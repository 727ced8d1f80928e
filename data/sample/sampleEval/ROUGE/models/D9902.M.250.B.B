Money dominated the debate over Port Averil's trams.
In May 2031 the city auditor disclosed a 38 percent overrun, bringing the price to 1.13 billion crowns.
He faulted the city for not surveying buried utilities, which added 140 million, and managers for concealing the problem for 11 months.
The project director resigned.
Since national aid was capped, local taxpayers bore the whole 310 million increase, and the debt costs a typical household about 95 crowns yearly for 25 years.
The container levy went from 6 to 9 crowns, and the mayor put off a school renovation and two pools.
Further sums went to compensating businesses, 18 million, and correcting early faults, 6 million.
Council critics, who said battery buses would cost a third as much, came within one vote of stopping the third line.
Shipping firms predicted that cargo would move elsewhere, though it actually grew 2 percent.
Shopkeepers and the transport union also protested before winning concessions.
In service, the system has beaten ridership forecasts and reduced pollution substantially.
Fuel and maintenance savings mean that fares cover 71 percent of running costs, but this excludes debt payments, and ticket prices are going up.
Mayor Ilse Corrigal now wants a 290 million crown airport extension, which her election challenger opposes.
Planners in nearby Dunhollow judged the trams successful but too expensive to imitate, noting that reserved lanes explained much of the improved speed, and recommended battery buses for their own city.
